"""Prints, as one JSON object, what a FastAPI route would relay from each of some streams."""
import asyncio, dataclasses, json


def plain(value):
    """Much as FastAPI's jsonable_encoder, but an agent gives only its name."""
    if hasattr(value, "handoffs"):
        return {"name": value.name}
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
        return {name: getattr(value, name) for name in names if name[0] != "_"}
    return str(value)


async def relay(stream, write=lambda item: json.dumps(item, default=plain)):
    return "".join([f"data: {write(item)}\n\n" async for item in stream])


def record(streams):
    async def collect():
        return {f"{name} python": await relay(*rest) async for name, *rest in streams}

    print(json.dumps(asyncio.run(collect())))
