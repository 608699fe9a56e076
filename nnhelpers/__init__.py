"""The helper package of the course. `import nnhelpers as nn`, and start with network.py."""

from . import metrics, network
from .digits import load_digits, load_pretrained
from .gradcheck import check_gradient, numerical_gradient, relative_error
from .metrics import precision_recall
from .validation import checked

sigmoid = checked(network.sigmoid)
sigmoid_gradient = checked(network.sigmoid_gradient)
one_hot = checked(network.one_hot)
forward = checked(network.forward)
predict = checked(network.predict)
cost = checked(network.cost)
cost_and_gradient = checked(network.cost_and_gradient)
random_weights = checked(network.random_weights)
unroll = checked(network.unroll)
roll = checked(network.roll)
accuracy = checked(metrics.accuracy)
confusion_matrix = checked(metrics.confusion_matrix)
