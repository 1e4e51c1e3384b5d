"""Generated code as a handbook shows it."""

from __future__ import annotations

import ast
import re

from ..derive.records import Export

_DOCSTRING = re.compile(r'(""".*)\n\n(?:.*\n)*? +"""')
# A call whose value is not used is a check too.
_CHECK = re.compile(r"sizes = Sizes\(\)$|(\w+) = sizes\.\w+\('\1'|\w+\(")
_GUARDS = ("nonzero", "nonnegative", "positive", "defined", "float", "sizes.spread", "np.asarray")


def source(export: Export) -> str:
    """The generated function. Its docstring is cut to one line: the rest repeats the page."""
    from ..codegen import function_source

    return _DOCSTRING.sub(r'\1"""', function_source(export), count=1).strip()


def abridged(code: str) -> str:
    """Without its types, its checks and their messages, which on paper would bury the formula."""
    return ast.unparse(_Abridger().visit(ast.parse(code)))


class _Abridger(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.decorator_list, node.returns = [], None
        node.body = [statement for statement in node.body if not _CHECK.match(ast.unparse(statement))]
        for argument in node.args.args:
            argument.annotation = None
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        node.args = [each for each in node.args if not (isinstance(each, ast.Constant) and " " in str(each.value))]
        return node.args[0] if ast.unparse(node.func) in _GUARDS else node
