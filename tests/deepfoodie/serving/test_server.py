import base64
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

import deepfoodie
from deepfoodie.datasets.dish import Dish
from deepfoodie.serving import messages
from deepfoodie.serving.bundle import read_bundle
from deepfoodie.serving.predictor import Predictor
from deepfoodie.serving.server import create_app

VERTEX = "/v1/endpoints/1/deployedModels/2"


@pytest.fixture(scope="module")
def model(trained_run):
    return deepfoodie.load(trained_run)


@pytest.fixture(scope="module")
def client(trained_run):
    served = Predictor(read_bundle(str(trained_run)), bulk=False)
    with TestClient(create_app(served, ["testserver"], VERTEX, f"{VERTEX}:predict")) as client:
        yield client


@pytest.fixture(scope="module")
def photo(sample_data):
    return sample_data / "photos" / "plate-0003.jpg"


def b64(photo):
    return base64.b64encode(photo.read_bytes()).decode()


def test_a_photo_gets_the_librarys_answers(client, model, photo):
    def post(route):
        answer = client.post(route, content=photo.read_bytes()).json()
        assert answer["model_id"] == model.model_id
        return answer

    assert post("/predict?id=plate-0003")["predictions"] == [vars(model.predict(photo)[0])]
    assert post("/embed")["embeddings"][0]["vector"] == model.embed(photo).vectors[0].tolist()
    matches = model.similar(photo, without="egg,soy", k=4)
    assert post("/similar?without=egg&without=soy&k=4")["results"] == list(map(vars, matches))


def test_json_carries_several_dishes_and_a_bad_one_keeps_its_place(client, model, photo):
    instances = [
        {"id": 7, "title": "Rice bowl", "photos": [{"b64": b64(photo)}]},
        {"photo": "AAAA"},
        {"photo": f"data:image/jpeg;base64,{b64(photo)}"},
    ]
    both, bad, alone = client.post("/predict", json={"instances": instances}).json()["predictions"]
    (expected,) = model.predict(Dish("7", "Rice bowl", photos=(str(photo),)))
    assert both["id"] == "7"
    assert both["scores"] == pytest.approx(expected.scores, abs=1e-4)
    assert "not an image" in bad["problems"][0]
    assert alone["used"] == ["photo"]
    limited = client.post("/predict?use=title", json=instances[0]).json()
    assert limited["predictions"][0]["used"] == ["title"]


@pytest.mark.parametrize(
    ("task", "key"), [("predict", "labels"), ("embed", "vector"), ("similar", "results")]
)
def test_vertex_gets_a_prediction_for_each_instance(client, model, photo, task, key):
    assert client.get(VERTEX).status_code == 200
    request = {"instances": [{"photo": {"b64": b64(photo)}}] * 2, "parameters": {"task": task}}
    answer = client.post(f"{VERTEX}:predict", json=request).json()
    assert list(answer) == ["predictions"]
    found = [(one["model_id"], bool(one[key])) for one in answer["predictions"]]
    assert found == [(model.model_id, True)] * 2


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("/predict", b"", 400, "nothing to predict from"),
        ("/predict", b"plain words", 400, "not an image"),
        ("/embed", b"\xff\xd8\xff\xe0", 400, "damaged"),
        ("/predict", b'{"title": ', 400, "not valid JSON"),
        ("/predict", b'{"title": "\\ud800"}', 400, "not valid JSON"),
        ("/predict", {"instances": []}, 400, "at least 1"),
        ("/predict", {"instances": [{"title": "a"}] * 65}, 400, "at most 64"),
        ("/predict", {"instances": [{"photos": ["AAAA"] * 40}] * 2}, 400, "64 photos"),
        ("/predict", {"text": "a" * 300_000}, 400, "limit"),
        ("/predict", {"photo": "photos/plate.jpg"}, 400, "base64"),
        ("/predict", {"photo": {"b64": 3}}, 400, "base64"),
        ("/predict?use=smell", {"title": "soup"}, 400, "no modality"),
        ("/similar", {"text": "soup", "witout": "egg"}, 400, "witout"),
        ("/similar", {"text": "soup", "without": "penut"}, 400, "'peanut'"),
        ("/similar?without=egg", {"text": "soup", "without": []}, 400, "both"),
        ("/similar", {"text": "soup", "k": 0}, 400, "k:"),
        ("/similar", {"id": "nothing"}, 404, "no dish"),
        (f"{VERTEX}:predict", {"instances": [3]}, 400, "instances.0"),
        ("/nowhere", b"", 404, "Not Found"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_gets_a_reason(client, model, route, body, status, cause):
    content = body if isinstance(body, bytes) else json.dumps(body)
    response = client.post(route, content=content)
    assert response.status_code == status
    assert cause in response.json()["error"]
    assert response.json()["model_id"] == response.headers["x-model-id"] == model.model_id


def test_uploads_are_limited_with_or_without_a_length(client, monkeypatch):
    monkeypatch.setattr(messages, "MAX_BODY_BYTES", 1000)
    assert client.post("/predict", content=bytes(1001)).status_code == 413
    assert client.post("/predict", content=iter([bytes(600)] * 2)).status_code == 413
    assert client.post("/predict", files={"file": b"a"}).status_code == 415


def test_it_serves_only_the_page_and_the_catalogue(client):
    assert client.get("/thumbnail?id=plate-0000").content.startswith(b"\xff\xd8")
    for route in ("/static/%2e%2e/server.py", "/thumbnail?id=../bundle.json", "/bundle.json"):
        assert client.get(route).status_code == 404
    assert client.get("/dish").status_code == 400
    assert client.get("/health", headers={"host": "other.example"}).status_code == 400


def test_the_docs_describe_the_routes_and_need_no_other_host(client):
    paths = client.get("/openapi.json").json()["paths"]
    content = paths["/similar"]["post"]["requestBody"]["content"]
    assert "with" in content["application/json"]["schema"]["properties"]
    assert "#/$defs" not in json.dumps(paths)
    page = client.get("/docs")
    assert "default-src 'self'" in page.headers["content-security-policy"]
    assets = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert len(assets) > 1
    assert all(re.match("/[^/]", asset) and client.get(asset).is_success for asset in assets)


def test_clients_at_once_each_get_their_own_answer(client, sample_data):
    photos = [file.read_bytes() for file in sorted((sample_data / "photos").iterdir())[:16]]

    def ask(photo):
        return client.post("/similar", content=photo).json()["results"]

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(ask, photos)) == list(map(ask, photos))
