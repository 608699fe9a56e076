from .exercise import Part

COST = (
    Part("the cost at `lam = 0`", "data_cost", lam="zero"),
    Part("the penalty in the cost", "penalty", lam="added"),
)
COST_AND_GRADIENT = (
    Part("the cost at `lam = 0`", "data_cost", 0, "zero"),
    Part("the penalty in the cost", "penalty", 0, "added"),
    Part("the gradient at `lam = 0`", "gradient", 1, "zero", thetas=True),
    Part("the penalty in the gradient", "penalty_gradient", 1, "added", thetas=True),
)
