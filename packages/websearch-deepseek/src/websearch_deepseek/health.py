"""Whether answers work: the key, the balance, and one real search."""

import asyncio
import re
from dataclasses import replace

from websearch_core.answers.models import KEY_FAULTS, Health
from websearch_core.errors import AnswerError, Fault, ProviderError
from websearch_core.text.clean import one_line
from websearch_deepseek import prompts
from websearch_deepseek.api import Api, failure, parts, text
from websearch_deepseek.model import Model
from websearch_deepseek.spec import API_KEY, TIMEOUT_S

_SAMPLE = "What is one headline in today's news?"  # No model can answer this from memory.
_BALANCE_LIMIT_S = 10
_AMOUNT = re.compile(r"-?[\d.]{1,20} [A-Z]{3}")


async def check_health(api: Api) -> Health:
    model = Model(api)
    health = Health(ok=False, summary="", model=model.name, endpoint=api.endpoint)
    try:
        health = replace(health, balance=await _balance(api))
        reply = await model.search(prompts.instructions(prompts.FAST, _SAMPLE), _SAMPLE, lambda _: None, thinking=False)
    except (ProviderError, AnswerError) as error:
        refused = isinstance(error, ProviderError) and error.fault is Fault.BAD_KEY
        why = f"{error}; check {API_KEY.name}" if refused else str(error).rstrip(".")
        return replace(health, summary=f"{model.name} at {api.endpoint} gave no answer: {why}.")
    balance = f"; the balance is {health.balance}" if health.balance else ""
    summary = f"{model.name} at {api.endpoint} searched and answered{balance}."
    return replace(
        health, ok=True, summary=summary, model=model.name, search_works=True, sample=one_line(reply.text, 200)
    )


async def _balance(api: Api) -> str | None:
    """None where it cannot be had, as behind a gateway. Asking is free, so a refused key is found out here."""
    try:
        async with asyncio.timeout(min(_BALANCE_LIMIT_S, api.settings[TIMEOUT_S])):
            reply = await api.call("/user/balance")
        if reply.status != 200:
            raise failure(reply)
        amounts = [
            f"{text(row, 'total_balance')} {text(row, 'currency')}" for row in parts(reply.json(), "balance_infos")
        ]
    except TimeoutError:
        return None
    except ProviderError as error:
        if error.fault in KEY_FAULTS:
            raise
        return None
    return ", ".join(filter(_AMOUNT.fullmatch, amounts)) or None
