"""The compiler generates this module for each recipe."""

from .graph.recipes import Recipe

RECIPE: Recipe
