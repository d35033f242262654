"""Algorithms that the classroom teaches, and that no table races."""

from selector.algorithms import networks
from selector.algorithms.declaration import Algorithm, Traits

CONVOLUTIONAL = Algorithm(
    id="cnn",
    name="a convolutional network",
    family=networks.FAMILY,
    lab="cnn",
    idea="Slides small learnt filters over a picture, and judges by what they find.",
    strengths="Recognises a pattern wherever in the picture it lies.",
    limits="Hard to read, and photographs need many examples or a network trained beforehand.",
    cost="Seconds for tiny pictures; hours on special hardware for photographs.",
    uses="Photographs, scans, handwriting and sound.",
    traits=Traits(complexity=8, gains_with_rows=True),
)

HOPFIELD = Algorithm(
    id="hopfield",
    name="a Hopfield network",
    family=networks.FAMILY,
    lab="hopfield",
    idea="Stores patterns in the links between units, and settles into the nearest one.",
    strengths="Restores a whole pattern from a damaged part, after seeing it once.",
    limits="Holds about 14 patterns for every 100 units, and fewer if they are alike.",
    cost="Instant to store; its size grows with the square of the units.",
    uses="Cleaning up known symbols, and as a model of memory.",
)

Q_LEARNING = Algorithm(
    id="q_learning",
    name="Q-learning",
    family="Reinforcement learning",
    lab="q-learning",
    idea="Learns by trial and error what each action is worth in each situation.",
    strengths="Needs no examples and no model of the world, only rewards.",
    limits="Must try every situation many times, so there cannot be too many.",
    cost="Thousands of trials to learn; instant to act.",
    uses="Games, routing, stock control and simple robots.",
    traits=Traits(explainable=True),
)
