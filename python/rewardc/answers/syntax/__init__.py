"""From the text of an answer to tokens, trees and expressions."""
