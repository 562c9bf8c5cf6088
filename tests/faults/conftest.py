import pytest

from tests.faults.classroom import Classroom
from tests.faults.deployment import Laptop, Server


@pytest.fixture(scope="session")
def laptop(tmp_path_factory):
    with Laptop(tmp_path_factory.mktemp("laptop")) as deployment:
        deployment.start()
        yield deployment


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as deployment:
        deployment.start()
        yield deployment


@pytest.fixture(params=["laptop", "server"])
def deployment(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def room(deployment):
    deployment.mend()
    with Classroom(deployment) as classroom:
        yield classroom
