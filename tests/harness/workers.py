"""What worker processes run. A spawned one imports this module, so it imports nothing heavy."""


def put_two_results(op, x, queue):
    queue.put((op(x).item(), op(x).item()))
