import pytest

from tests.postgres.servers import new_database, running_pgbouncer, running_tls_postgres


@pytest.fixture
def url(shared_postgres):
    return new_database(shared_postgres)


@pytest.fixture(scope="module")
def pgbouncer(shared_postgres):
    with running_pgbouncer(shared_postgres.url("postgres"), "transaction") as child:
        yield child


@pytest.fixture(scope="module")
def tls_postgres():
    with running_tls_postgres() as pair:
        yield pair
