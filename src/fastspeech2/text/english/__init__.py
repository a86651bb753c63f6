"""The English front end: text normalisation, the lexicon, heteronyms and letter-to-sound."""
