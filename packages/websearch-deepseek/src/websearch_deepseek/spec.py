"""DeepSeek's settings and what it can do. Every start-up imports this, so it stays light."""

from websearch_core.provider import Can, Spec
from websearch_core.settings import Setting, address, api_key, seconds, switch, whole_number

API_KEY = api_key("DEEPSEEK_API_KEY")
# A gateway's URL can hold a password.
BASE_URL = Setting("DEEPSEEK_BASE_URL", "https://api.deepseek.com", address("https", "http"), secret=True)
MODEL = Setting("DEEPSEEK_MODEL", "deepseek-flash", str)
TIMEOUT_S = Setting("DEEPSEEK_TIMEOUT_S", 180.0, seconds)
MAX_OUTPUT = Setting("DEEPSEEK_MAX_OUTPUT", 8192, whole_number(1))
MAX_OUTPUT_FAST = Setting("DEEPSEEK_MAX_OUTPUT_FAST", 2048, whole_number(1))
DEEP_QUERIES = Setting("DEEPSEEK_DEEP_QUERIES", 4, whole_number(1, 6))
DEBUG = Setting("DEEPSEEK_DEBUG", False, switch)

DEEPSEEK = Spec(
    "deepseek",
    "websearch_deepseek.provider:DeepSeek",
    can=Can.SEARCH | Can.READ | Can.ANSWER,
    credential=API_KEY,
    settings=(BASE_URL, MODEL, TIMEOUT_S, MAX_OUTPUT, MAX_OUTPUT_FAST, DEEP_QUERIES, DEBUG),
    only_when_named=True,
)
