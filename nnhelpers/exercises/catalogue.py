"""Every exercise, in the order of the lessons. Their hints are in help.toml."""

from types import FunctionType

from .. import gradcheck, metrics, network
from . import cases, course, properties, solutions
from .exercise import COST, COST_AND_GRADIENT, GRADIENT, Exercise, Part

# The package's function takes any depth already, so it answers this exercise under a new name.
deep_cost_and_gradient = FunctionType(
    network.cost_and_gradient.__code__, vars(network), "deep_cost_and_gradient", (0,)
)
deep_cost_and_gradient.__annotations__ = network.cost_and_gradient.__annotations__


def result(step: str) -> tuple[Part]:
    return (Part(step=step),)


ALL = [
    # 00
    Exercise(network.sigmoid, cases.numbers, result("g_of_z")),
    Exercise(solutions.nand_weights, judge=properties.nand),
    Exercise(solutions.xor_weights, judge=properties.xor),
    # 01
    Exercise(
        network.layer, cases.layers, result("h"), shown=(network.weighted_input, network.layer)
    ),
    Exercise(network.forward, cases.networks, (Part("the list of activations", "activations"),)),
    Exercise(network.predict, cases.crowds, result("prediction"), integers=True),
    # 02
    Exercise(network.one_hot, cases.labels, result("Y")),
    Exercise(solutions.cross_entropy, cases.outputs, (Part("the cost", "data_cost"),)),
    Exercise(network.data_cost, cases.batches, (Part("the cost", "data_cost"),)),
    # 03
    Exercise(network.penalty, cases.networks, (Part("the penalty", "penalty"),)),
    Exercise(network.cost, cases.batches, COST),
    # 04
    Exercise(network.sigmoid_gradient, cases.numbers, result("slope_at_z")),
    Exercise(network.output_error, cases.outputs, result("output_error")),
    Exercise(network.hidden_error, cases.outputs, result("hidden_error")),
    Exercise(solutions.loop_gradient, cases.batches, GRADIENT),
    Exercise(network.cost_and_gradient, cases.batches, COST_AND_GRADIENT),
    Exercise(deep_cost_and_gradient, cases.deep_networks, COST_AND_GRADIENT),
    # 05
    Exercise(network.unroll, cases.vectors, result("unrolled")),
    Exercise(network.roll, cases.vectors, (Part("the list", "rolled", thetas=True),)),
    Exercise(gradcheck.numerical_gradient, cases.curves, result("numerical_gradient")),
    Exercise(gradcheck.relative_error, cases.pairs),
    # 06
    Exercise(network.random_weights, judge=properties.starting_weights),
    Exercise(
        solutions.gradient_descent,
        cases.descents,
        (
            Part("the list of thetas", "descended", 0, thetas=True),
            Part("the list of costs", "costs", 1),
        ),
    ),
    # 07
    Exercise(solutions.unit_picture, cases.pictures, result("picture")),
    Exercise(solutions.top_digits, cases.crowds, result("top_rows"), integers=True),
    # 08
    Exercise(solutions.stratified_split, judge=properties.split, integers=True),
    Exercise(metrics.confusion_matrix, cases.predictions, result("counts"), integers=True),
    Exercise(
        metrics.precision_recall,
        cases.confusions,
        (Part("the precision", "precision", 0), Part("the recall", "recall", 1)),
    ),
    # 09
    Exercise(solutions.backward, cases.half_done, GRADIENT),
    Exercise(solutions.label_error, cases.labelled_outputs, result("output_error")),
    Exercise(
        solutions.penalty_gradient,
        cases.networks,
        (Part("the penalty's gradient", "penalty_gradient", thetas=True),),
    ),
    Exercise(solutions.course_cost_function, judge=course.judge),
    # 10
    Exercise(solutions.softmax, cases.scores, result("probabilities")),
    Exercise(solutions.relu_backward, cases.errors, result("relu_error")),
    Exercise(
        solutions.adam_step,
        cases.adam_states,
        (
            Part("the new theta", "new_theta", 0),
            Part("the new mean", "kept_mean", 1),
            Part("the new square", "kept_square", 2),
        ),
    ),
]
EXERCISES = {exercise.name: exercise for exercise in ALL}
