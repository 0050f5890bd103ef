"""Chains, branches and loops that Paddle 2's own API writes."""

from generators import paddle_chains, paddle_control_flow, paddle_movement
from harness.legacy_case import LegacyCase
from harness.registry import generator


@generator("chain", "chain_on_data")
def chain(g: LegacyCase, op: str) -> object:
    return paddle_chains.chain(g, op)


@generator("if", "while")
def nested(g: LegacyCase, op: str) -> object:
    return paddle_control_flow.nested(g, op)


@generator("moved_sizes")
def moved_sizes(g: LegacyCase, op: str) -> object:
    return paddle_movement.moved_sizes(g, op)
