"""Does the slow work of runs: reviews, tools and answers."""
