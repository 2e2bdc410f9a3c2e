"""Records the OpenAI Agents SDK on the scripted model at MODEL_URL."""
import os

from agents import Agent, ModelSettings, OpenAIChatCompletionsModel, Runner
from agents import function_tool, handoff, set_tracing_disabled
from openai import AsyncOpenAI

from relay import record

url = os.environ["MODEL_URL"]


async def openai_agents():
    set_tracing_disabled(True)
    chat = OpenAIChatCompletionsModel("scripted", AsyncOpenAI(api_key="none", base_url=url))
    setting = {"model": chat, "model_settings": ModelSettings(include_usage=True)}

    @function_tool
    def get_weather(city: str):
        return "18 °C"

    billing = handoff(Agent(name="Billing", **setting), tool_name_override="transfer_to_Billing")
    triage = Agent(name="Triage", tools=[get_weather], handoffs=[billing], **setting)
    for prompt in ["Weather", "Refund"]:
        yield prompt, Runner.run_streamed(triage, prompt).stream_events()


record(openai_agents())
