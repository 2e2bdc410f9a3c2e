"""Records LangGraph or LangChain, as the argument says, on the scripted model at MODEL_URL."""
import os, sys, uuid

from langchain_core.load import dumps
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import MemorySaver
from langgraph.config import get_stream_writer
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import interrupt

from relay import record

url = os.environ["MODEL_URL"]
model = ChatOpenAI(model="scripted", api_key="none", base_url=url, stream_usage=True)


async def read(state):
    return {"messages": [await model.ainvoke([("system", "You research."), *state["messages"]])]}


researcher = StateGraph(MessagesState).add_node(read).add_edge(START, "read").compile()


@tool
async def get_weather(city: str):
    """Weather"""
    get_stream_writer()({"progress": f"Looking up {city}"})
    return "18 °C"


@tool
async def book_table(guests: int):
    """Book"""
    return interrupt(f"Book a table for {guests}?")


@tool
async def research(topic: str):
    """Research"""
    return (await researcher.ainvoke({"messages": [("user", topic)]}))["messages"][-1].content


async def agent(state):
    return {"messages": [await model.ainvoke(state["messages"])]}


graph = (
    StateGraph(MessagesState)
    .add_node(agent)
    .add_node("tools", ToolNode([get_weather, book_table, research]))
    .add_edge(START, "agent")
    .add_conditional_edges("agent", tools_condition)
    .add_edge("tools", "agent")
    .compile(checkpointer=MemorySaver())
)


def thread(prompt):
    messages = [("user", "Earlier prompt"), ("assistant", "Earlier answer"), ("user", prompt)]
    return {"messages": messages}, {"configurable": {"thread_id": str(uuid.uuid4())}}


async def langgraph():
    for mode in ["messages", "updates", "values"]:
        yield f"agent Weather {mode}", graph.astream(*thread("Weather"), stream_mode=mode)
    mixed = {"stream_mode": ["messages", "updates", "values", "custom"], "subgraphs": True}
    for prompt in ["Weather", "Book", "Research"]:
        yield f"agent {prompt} mixed", graph.astream(*thread(prompt), **mixed)
        yield f"agent {prompt} mixed v2", graph.astream(*thread(prompt), **mixed, version="v2")


async def langchain():
    for prompt in ["Weather", "Research", "Book"]:
        yield f"events {prompt}", graph.astream_events(*thread(prompt), version="v2")
    yield "events Weather dumps", graph.astream_events(*thread("Weather"), version="v2"), dumps
    yield "chunks", model.astream("Weather")


record(globals()[sys.argv[1]]())
