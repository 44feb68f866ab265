"""What other people's word lists say of a language's words."""

from dataclasses import dataclass, field

# A word that no list has is taken to be in one document of about 8,000.
UNLISTED_RARITY = 10.0


@dataclass
class Dictionary:
    """Each mapping is by spelling, and lacks the words of which it has nothing to say.

    A language reads its whole dictionary only to build its lexicon. To describe a new word later, it gets
    back from the lexicon the few entries that it asks for.
    """

    # The part of speech, as the source writes it: "NN" in English and "n" in Chinese.
    tags: dict[str, str] = field(default_factory=dict)
    # The idf that the word would have among documents of general language.
    rarities: dict[str, float] = field(default_factory=dict)
    # How much of the word's use is as a verb, from 0 to 1.
    verb_shares: dict[str, float] = field(default_factory=dict)
    # For a character, the logarithm of how much commoner it is in people's names than in other words.
    name_evidence: dict[str, float] = field(default_factory=dict)
    # How the word takes part in other words. This has a mapping for each of the last columns of `Lexemes`.
    morphology: dict[str, dict[str, float]] = field(default_factory=dict)
