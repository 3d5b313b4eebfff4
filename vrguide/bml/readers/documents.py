"""The blocks of a file or a message, wherever in it they stand."""

from collections.abc import Iterator

from vrguide.bml.block import Block
from vrguide.bml.readers.blocks import Ids, read_block
from vrguide.bml.readers.elements import element_of
from vrguide.bml.readers.limits import MOST_BLOCKS, MOST_WARNINGS
from vrguide.bml.readers.nodes import BLOCKS, Node
from vrguide.bml.readers.origin import Fault, Origin, shown

_RULES = "these are NVBG rules, which choose behaviour for a text. Give them to annotate, as --rules."
_NOT_BML = {"ruleinput": _RULES, "nvbrules": _RULES}
_FML = ("fmlapml", "fml")
_REMEDY = "Put behaviours in a <bml>, an <act> or a <vgs:block>."
_MOST_STRAYS = 20


def read_document(root: Node, origin: Origin, ids: Ids, name: str | None = None) -> list[Block]:
    strays: list[tuple[Node, Node | str]] = []
    nodes = list(_blocks_in(root, strays))
    if not nodes and any(element_of(node) or node.name == "required" for node in root.children):
        nodes, strays = [_as_block(root)], []
    if not nodes:
        roots = root.children
        cause = f"<{shown(roots[0].tag)}> holds no block" if roots else "there is no BML here"
        origin.refuse(roots[0].line if roots else root.line, Fault(f"{cause}. {_REMEDY}"), name or "")
    elif len(nodes) > MOST_BLOCKS:
        origin.refuse(
            nodes[MOST_BLOCKS].line, Fault(f"there are more than {MOST_BLOCKS:,} blocks. Split them.")
        )
        return []
    elif not any(node.fault for node in nodes):
        for parent, stray in strays[:_MOST_STRAYS]:
            what = (
                f'"{shown(" ".join(stray[:99].split()))}"'
                if isinstance(stray, str)
                else f"<{shown(stray.tag)}>"
            )
            line = parent.line if isinstance(stray, str) else stray.line
            origin.warn(line, f"{what} is outside any block, and is ignored. {_REMEDY}")
    blocks = []
    for node in nodes:
        if is_overwhelmed(origin, node.line):
            break
        if node.name in _NOT_BML:
            origin.refuse(node.line, node.fault or Fault(_NOT_BML[node.name]), name or "")
        else:
            blocks += read_block(node, origin, ids, name)
    return blocks


def is_overwhelmed(origin: Origin, line: int) -> bool:
    """Says so, if there are too many faults to go on."""
    if overwhelmed := len(origin.warnings) + len(origin.withdrawn) >= MOST_WARNINGS:
        origin.refuse(line, Fault(f"after {MOST_WARNINGS:,} faults the rest was not read. Correct them."))
    return overwhelmed


def _blocks_in(parent: Node, strays: list[tuple[Node, Node | str]]) -> Iterator[Node]:
    for item in parent.content:
        if isinstance(item, str):
            strays += [(parent, item)] if item.strip() else []
        elif item.name in (*_NOT_BML, *_FML) or (item.name in BLOCKS and not _is_script(item)):
            yield item
        else:
            known = len(strays)
            if inside := list(_blocks_in(item, strays)):
                yield from inside
            else:
                strays[known:] = [(parent, item)]


def _is_script(node: Node) -> bool:
    """Even a <bml> or an <act> may be the root of one."""
    if node.fault or node.name == "block":
        return False
    return any(map(_is_script, node.named("bml"))) or any(one.family == "vgs" for one in node.named("block"))


def _as_block(root: Node) -> Node:
    """Bare behaviours, as SmartBody's console takes them."""
    block = Node("bml", {}, root.children[0].line, {})
    block.content = root.content
    return block
