"""Token merging (Bolya et al., 2023): a transformer's most alike patches go on as one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import openvino as ov
from openvino import opset13 as ops


def merge_tokens(graph: ov.Model, counts: Sequence[int]) -> None:
    """In place. Each block loses its count of tokens, between its attention and its MLP."""
    nodes = graph.get_ordered_ops()
    attentions = [node for node in nodes if node.get_type_name() == "Softmax"]
    tokens = attentions[0].output(0).shape[-1]
    # Found first, since shapes are out of date while the graph changes.
    blocks = [
        (softmax, _keys(softmax), _residual(softmax)) for softmax in attentions[: len(counts)]
    ]
    for node in nodes:
        if node.get_type_name() == "Reshape" and node.output(0).shape[1] == tokens:
            shape = np.array(node.output(0).shape)
            shape[1] = -1
            node.input(1).replace_source_output(ops.constant(shape).output(0))
    sizes = ops.constant(np.ones((tokens, 1), np.float32))
    for number, softmax in enumerate(attentions):
        if any(counts[:number]):
            # A merged token draws as much attention as its patches would have.
            weighted = ops.add(softmax.input_value(0), ops.squeeze(ops.log(sizes), 1))
            softmax.input(0).replace_source_output(weighted.output(0))
        if number < len(counts) and counts[number]:
            _, keys, states = blocks[number]
            users = states.get_target_inputs()
            merged, sizes = _merged(states, keys, sizes, counts[number])
            for user in users:
                user.replace_source_output(merged.output(0))
            graph.validate_nodes_and_infer_types()


def _keys(softmax: Any) -> Any:
    node = softmax
    while node.get_type_name() != "Einsum":
        node = node.input_value(0).get_node()
    return node.input_value(0)


def _residual(softmax: Any) -> Any:
    """The first value after an attention that is used twice: by the MLP, and past it."""
    value = softmax.output(0)
    while len(users := value.get_target_inputs()) == 1:
        value = users.pop().get_node().output(0)
    return value


def _merged(states: Any, keys: Any, sizes: Any, count: int) -> tuple[Any, Any]:
    """Of the even tokens, those most like an odd one join it. A class token stays first."""
    tokens, width = states.shape[1:]
    even, odd = np.arange(0, tokens, 2), np.arange(1, tokens, 2)
    keys = ops.reshape(keys, [tokens, -1], False)
    keys = ops.divide(keys, ops.reduce_l2(keys, [1], keep_dims=True))
    likeness = ops.matmul(ops.gather(keys, even, 0), ops.gather(keys, odd, 0), False, True)
    best = ops.topk(likeness, 1, 1, "max", "none")
    closeness = ops.add(ops.squeeze(best.output(0), 1), np.where(even, 0, -9).astype(np.float32))
    order = ops.topk(closeness, len(even), 0, "min", "value").output(1)
    staying, leaving = ops.variadic_split(order, 0, [len(even) - count, count]).outputs()
    totals = ops.concat([ops.multiply(ops.squeeze(states, 0), sizes), sizes], 1)
    evens, odds = (ops.gather(totals, rows, 0) for rows in (even, odd))
    joins = ops.convert(
        ops.equal(ops.gather(best.output(1), leaving, 0), np.int32(odd // 2)), "f32"
    )
    odds = ops.add(odds, ops.matmul(joins, ops.gather(evens, leaving, 0), True, False))
    totals = ops.concat([ops.gather(evens, staying, 0), odds], 0)
    sums, sizes = ops.variadic_split(totals, 1, [width, 1]).outputs()
    return ops.unsqueeze(ops.divide(sums, sizes), 0), sizes
