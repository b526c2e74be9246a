"""The evaluation stages, which go through the public interface as a user would."""
