"""The server's tools and state for the Dojo's features."""

import asyncio
import random
from typing import Literal

from pydantic import BaseModel, Field

from agui_server import Context, tool

STEP_SECONDS = 0.4


@tool(read_only=True)
def get_weather(location: str) -> dict[str, int | str]:
    """Get made-up weather for a place, in degrees Celsius."""
    dice = random.Random(location.lower())
    temperature = dice.randint(5, 30)
    return {
        "temperature": temperature,
        "conditions": dice.choice(["sunny", "cloudy", "rainy"]),
        "humidity": dice.randint(30, 90),
        "wind_speed": dice.randint(0, 25),
        "feels_like": temperature + dice.randint(-3, 3),
    }


class Step(BaseModel):
    description: str
    status: Literal["pending", "completed"] = "pending"


@tool(read_only=True)
async def carry_out_steps(ctx: Context, steps: list[Step]) -> str:
    """Pretend to carry out a plan, step by step."""
    ctx.state["steps"] = shown = [{"description": step.description, "status": "pending"} for step in steps]
    for step in shown:
        await asyncio.sleep(STEP_SECONDS)
        step["status"] = "completed"
    return f"All {len(steps)} steps are done."


class Ingredient(BaseModel):
    icon: str = Field(description="One emoji.")
    name: str
    amount: str


class Recipe(BaseModel):
    title: str = ""
    skill_level: Literal["Beginner", "Intermediate", "Advanced"]
    cooking_time: str = Field(examples=["15 min", "30 min", "45 min"])
    special_preferences: list[str] = Field(examples=[["High Protein", "Low Carb", "Spicy", "Vegetarian"]])
    ingredients: list[Ingredient]
    instructions: list[str]


class Kitchen(BaseModel):
    recipe: Recipe
