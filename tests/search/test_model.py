"""A search with a model whose every opinion is written out."""

import pytest
from model_files import tensors_for, write_model

import cardlab
from cardlab import Card, Features, Game, State, Zone

PRIZES = (1, 5, 3)


class DoorsState(State):
    """Seat 0 picks a door, and then the seats take turns at nothing until its prize is paid."""

    def start_round(self):
        self.door, self.moves_made = -1, 0

    def actions(self):
        return range(3)

    def play(self, action):
        if self.door < 0:
            self.door = action
        self.moves_made += 1
        self.turn = 1 - self.turn
        if self.moves_made == 5:
            self.finish([PRIZES[self.door], -PRIZES[self.door]])


class DoorFeatures(Features):
    judged = ()

    def __init__(self, game):
        super().__init__(game)
        self.defaults = False
        self.declare("door", 3)
        self.declare_action("door", 3)

    def describe(self, view, row):
        if view.door >= 0:
            row.add(view.door)
            DoorFeatures.judged += ((view.seat, view.moves_made),)

    def describe_action(self, view, action, row):
        row.add(action)


class Doors(Game):
    name = "doors"
    state = DoorsState
    objective = "payoff"
    features = DoorFeatures

    def cards(self):
        return [Card("A")]

    def zones(self):
        return [Zone("deck")]


@pytest.fixture
def choice(here):
    def choose(params, values=(9, 2, 4), scores=(0.0, 0.1, 0.2)):
        game = Doors()
        tensors = tensors_for(game, (3, 3, 3, 3))
        for layer in ("reader", "trunk", "action", "head"):
            tensors[f"{layer}.weight"][range(3), range(3)] = 1
        tensors["value.weight"][0], tensors["policy.weight"][0] = values, scores
        write_model(
            "m.safetensors", game, tensors, params={"caution": 0, "policy": False, "blend": 0}
        )
        DoorFeatures.judged = ()
        return cardlab.load_bot(game, f"m.safetensors:{params}").act(game.start().view(0))

    return choose


def test_the_value_network_decides_among_the_moves_tried(choice):
    assert choice("deals=3") == 0
    assert DoorFeatures.judged == ((0, 2),) * 9


def test_depth_counts_the_seats_own_turns(choice):
    assert choice("deals=1,depth=2") == 0
    assert DoorFeatures.judged == ((0, 4),) * 3


def test_a_blend_leaves_part_of_each_judgement_to_later_turns_and_the_result(choice):
    # Two values take 1 - blend**2 of the worth, and the prize takes the rest.
    opinions = {"values": (5, 1, 0)}
    assert choice("deals=1,blend=0.7", **opinions) == 0
    assert DoorFeatures.judged == ((0, 2), (0, 4)) * 3
    assert choice("deals=1,blend=0.72", **opinions) == 1


@pytest.mark.parametrize("depth", [0, 3])
def test_a_playout_that_ends_is_scored_by_its_result(choice, depth):
    assert choice(f"deals=2,depth={depth}") == 1
    assert DoorFeatures.judged == ()


@pytest.mark.parametrize("params", ["breadth=2", "reach=0.15"])
def test_only_the_policy_heads_best_moves_are_tried(choice, params):
    assert choice(params, values=(9, 4, 2)) == 1


def test_with_a_breadth_of_1_the_policy_head_decides_alone(choice):
    assert choice("breadth=1") == 2
    assert DoorFeatures.judged == ()


def test_the_prior_counts_for_so_many_deals(choice):
    opinions = {"values": (1, 0, 0), "scores": (0, 0, 0.4)}
    assert choice("deals=4,prior=9", **opinions) == 0
    assert choice("deals=4,prior=11", **opinions) == 2


def test_the_policy_head_can_play_the_other_seat(choice):
    choice("deals=1,policy=true")
    assert set(DoorFeatures.judged) == {(1, 1), (0, 2)}


def test_without_the_mirror_it_plays_only_its_own(choice):
    choice("deals=1,policy=true,mirror=false,depth=0")
    assert set(DoorFeatures.judged) == {(0, 2), (0, 4)}


def test_pruning_stops_trying_moves_that_are_clearly_worse(choice):
    assert choice("deals=100,prune=2", values=(4, 9, 2)) == 1
    assert len(DoorFeatures.judged) == 3 * 8
    assert choice("deals=100,prune=2", values=(9, 9, 2)) in (0, 1)
    assert len(DoorFeatures.judged) == 8 + 2 * 100


def test_weights_that_overflow_in_play_are_an_error_and_no_move(here):
    game = Doors()
    write_model(
        "m.safetensors", game, {k: v + 1e12 for k, v in tensors_for(game, (99,) * 4).items()}
    )
    with pytest.raises(cardlab.UserError, match="the model gave inf"):
        cardlab.load_bot(game, "m.safetensors").act(game.start().view(0))
