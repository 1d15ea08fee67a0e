import pytest

from tests.support.server import until
from tests.tasks.crew import Crew, plan


@pytest.fixture
def launch(serve):
    async def start(*tasks, **options):
        crew = Crew(plan(*tasks), **options)
        await crew.serve(serve)
        await crew.launch()
        await until(crew.tasks)
        return crew

    return start
