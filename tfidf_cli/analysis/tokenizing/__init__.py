"""Text to tokens, each with its lexeme and class, and marked as kept or dropped. Start at tokenizer.py."""
