"""What names and the shapes of biases suggest about rows or columns."""

from forward_lab.playground.weights.layer import Layer
from forward_lab.playground.weights.results import Convention
from forward_lab.tutor.words import say
from forward_lab.weight_files import WeightsError


def named_convention(layers: tuple[Layer, ...]) -> Convention | None:
    names = [layer.weights.name for layer in layers]
    pytorch, keras = any(n.is_pytorch for n in names), any(n.is_keras for n in names)
    if pytorch and keras:
        raise WeightsError(
            say(
                "The file mixes `.weight`, which is (units, inputs), with `kernel`, which is "
                "(inputs, units). Save every layer the same way round."
            )
        )
    if pytorch:
        return "columns"
    # scikit-learn's networks are in rows, but the single coef_ of its linear models is not.
    scikit_learn = len(names) > 1 and all(name.role_word.startswith("coef") for name in names)
    return "rows" if keras or scikit_learn else None


def suggested_conventions(layers: tuple[Layer, ...]) -> set[Convention]:
    suggested: set[Convention] = {named} if (named := named_convention(layers)) else set()
    for layer in layers:
        if layer.bias and len(layer.bias.shape) == 2 and layer.bias.shape != (1, 1):
            suggested.add("columns" if layer.bias.shape[1] == 1 else "rows")
    if not suggested and all(max(layer.weights.shape) == 1 for layer in layers):
        return {"rows"}  # single numbers read the same both ways
    return suggested
