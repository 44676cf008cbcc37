"""The compiler writes this module."""

from .recipes import Recipe

RECIPE: Recipe
