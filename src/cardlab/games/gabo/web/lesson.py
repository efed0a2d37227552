"""Gabo in brief, and its guided round."""

from cardlab.extensions.web_table import Lesson

BASICS = (
    "You have {hand} cards face down{peeks?, and see {peeks} of them once}. The lowest total wins"
    " the round.",
    "An ace is 1, a jack 11, a queen 12 and a black king 13. A red king is {red_king}, and a"
    " joker {joker}.",
    "On your turn draw a card, or take the top discard, and put it in place of one of yours.",
    "Or discard the card that you drew, for its ability: a 7 or 8 looks at a card of yours, a 9 or"
    " 10 at an opponent's; a jack or queen swaps two cards, and a black king whole hands.",
    "After each discard, race to tap any card on the table of the same rank. If you are right it"
    " goes; if you are wrong you take a penalty card.",
    "Call Gabo when your total is {call_threshold} or less and you think it the lowest. The others"
    " get one more turn. A good call scores -10, and a bad one your total plus 15.",
)

_NO_MATCH = "pass", "None of the cards that you know has that rank. Pass."
_BOT_PASSES = "pass", ""

LESSON = Lesson(
    deck="9c 2h Qs Jc  6d 5s Ac Tc  4c  Kh 3s 5d 7d Qd 6h",
    bot="heuristic",
    opening="You want a low total. You see two of your cards now, and then they turn back over:"
    " remember {9c} first and {2h} second.",
    script=(
        ("draw", "Your turn. Draw a card from the deck."),
        ("keep in slot 0", "A red king is worth 0. Put it in place of your first card, the 9."),
        (
            "pass",
            "After each discard, anyone may tap a card of the same rank to be rid of it. A wrong"
            " tap costs a penalty card, and you know of no other 9. Pass.",
        ),
        _BOT_PASSES,
        ("draw", "Now {@1} draws."),
        ("keep in slot 2", "You cannot see what {@1} drew, but you will see where it goes."),
        _BOT_PASSES,
        _NO_MATCH,
        (
            "take into slot 3",
            "An ace is worth 1, and a card that you have not seen about 6. Take {Ac} from the"
            " discards, and put it in place of your fourth card.",
        ),
        ("pass", "That was a jack, worth 11. You know of no other, so pass."),
        _BOT_PASSES,
        ("draw", "You now hold a red king, a 2, an unknown card and an ace."),
        ("discard", "You now hold a red king, a 2, an unknown card and an ace."),
        _BOT_PASSES,
        _NO_MATCH,
        ("draw", "Draw again."),
        ("discard", "A 7 is too high to keep, but discarding it earns a look at a card of yours."),
        ("look at seat 0 slot 2", "Look at your third card, the one that you have not seen."),
        ("pass", "A queen, worth 12. Remember where it is. It does not match the 7, so pass."),
        _BOT_PASSES,
        ("draw", "Watch what {@1} discards."),
        ("discard", "Watch what {@1} discards."),
        ("pass", "A queen lets {@1} swap two cards unseen, or decline."),
        _BOT_PASSES,
        (
            "claim seat 0 slot 2",
            "A queen, and you hold one! Tap your third card. After this round it is a race, and"
            " the bots take under a second.",
        ),
        (
            "call gabo",
            "0, 2 and 1 make 3. With 5 or less, and the lowest total, a call wins. Call!",
        ),
    ),
    advice=lambda view: "{@1} gets one last turn, and cannot touch your cards.",
    ending="That ends the lesson. The lowest score after three rounds wins, and the next two are"
    " all yours.",
)
