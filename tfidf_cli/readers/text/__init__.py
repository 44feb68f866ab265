"""Plain text and Markdown, and the cleaning that every format shares."""
