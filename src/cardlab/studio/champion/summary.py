"""The sentences that sum up a run of `champion`."""

from __future__ import annotations

from cardlab.core.game import RANDOM, Game
from cardlab.studio.champion.choice import Choice
from cardlab.studio.champion.learning import Learning
from cardlab.studio.champion.playoffs import HeadToHead


def summary_of(game: Game, choice: Choice, own: list[str]) -> str:
    """Bad news comes first. `own` are the names of the user's bots."""
    winner, rival = choice.winner, choice.rival.name
    duel = HeadToHead.of(game, choice.final, "champion", rival)
    sentences = []
    if choice.is_given:
        sentences.append(f"Nothing that was made here beats {winner.name}.")
    else:
        for name in dict.fromkeys([*own, *[rival] * (rival != RANDOM.name)]):
            verdict = HeadToHead.of(game, choice.final, "champion", name).verdict
            if verdict != "stronger":
                fails = "is weaker than" if verdict == "weaker" else "has not been shown to beat"
                sentences.append(f"The champion {fails} {name}.")
    pace = "" if choice.ms is None else f", which take about {choice.ms:g} ms"
    sentences.append(f"The champion is {winner.about}{pace}.")
    hurried = (
        f"Thinking for only {choice.rated_ms:g} ms, to fit the final in, it"
        if choice.rated_ms != choice.ms
        else "It"
    )
    sentences.append(f"{hurried} {duel.words(rival)}.")
    policy = choice.learning.against_best
    if winner.name == "learnt" and policy is not None and policy.games > duel.games:
        sentences.append(f"With no search, its model {policy.words(rival)}.")
    return " ".join(sentences)


def outlook_of(choice: Choice) -> str:
    """Return whether more time would help."""
    if choice.winner.name == "equilibrium":
        return "More time would not help much, because the game has been solved."
    return _training_outlook(choice.learning)


def _training_outlook(learning: Learning) -> str:
    again = "The same command with more --minutes carries on from here."
    if not learning.stages:
        return "Self-play did not run, and it is the method that gains most from more time."
    if learning.gain is None:
        return f"More time would probably help, because self-play has only just begun. {again}"
    words = learning.gain.words("that of the stage before")
    if learning.gain.verdict == "stronger":
        return f"More time would help: the latest model {words}. {again}"
    if learning.gain.edge > learning.gain.error:
        return f"More time would probably help a little: the latest model {words}. {again}"
    return f"It is not clear that more time would help: the latest model {words}."
