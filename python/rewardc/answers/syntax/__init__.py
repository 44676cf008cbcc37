"""Parses the text of an answer into tokens, trees and expressions."""
