"""The command line's gateway and worker, serving the bank."""

from tests.support.process import Process

TARGET = "tests.cluster.bank:server"


class GatewayProcess(Process):
    def arguments(self):
        return ["-m", "agui_server", "serve", TARGET, "--no-worker", f"--port={self.port}"]


class WorkerProcess(Process):
    def arguments(self):
        return ["-m", "agui_server", "worker", TARGET, f"--health-port={self.port}"]
