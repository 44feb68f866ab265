"""--where: which documents a run is about. A document whose field is in doubt is left out, and counted."""
