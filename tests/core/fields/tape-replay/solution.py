class Tape:
    def __init__(self):
        self.order = []

    def record(self, node):
        if node not in self.order:
            for parent, _ in node.parents:
                self.record(parent)
            self.order.append(node)

    def backward(self, root):
        self.record(root)
        root.grad = 1.0
        for node in reversed(self.order):
            for parent, local in node.parents:
                parent.grad += local * node.grad
