"""The tables of tools that can be served. Each maps names and shapes onto the same client methods."""

from websearch_core.tools import TOOLS, Operation
from websearch_mcp.toolsets.balanced import BALANCED
from websearch_mcp.toolsets.deepseek import DEEPSEEK

TOOLSETS: dict[str, tuple[Operation, ...]] = {"default": TOOLS, "balanced": BALANCED, "deepseek": DEEPSEEK}
