"""The command line's gateway and worker, serving the bank."""

from tests.support.process import Process


class BankProcess(Process):
    def __init__(self, target="tests.cluster.bank:server", **options):
        super().__init__(**options)
        self.target = target


class GatewayProcess(BankProcess):
    def arguments(self):
        return ["-m", "agui_server", "serve", self.target, "--no-worker", f"--port={self.port}"]


class WorkerProcess(BankProcess):
    def arguments(self):
        return ["-m", "agui_server", "worker", self.target, f"--health-port={self.port}"]


class ServingProcess(BankProcess):
    """A gateway and a worker in one."""

    def arguments(self):
        return ["-m", "agui_server", "serve", self.target, f"--port={self.port}"]
