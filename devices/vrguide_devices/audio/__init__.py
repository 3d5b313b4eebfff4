"""OpenAL Soft: sound placed round the listener, through a card or into memory; and the microphone."""
