"""Documents from office programs."""
