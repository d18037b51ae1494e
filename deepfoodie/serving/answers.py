"""What each route does with a request's fields. The docstrings are the API's documentation."""

from typing import Any

from deepfoodie.datasets.dish import Dish
from deepfoodie.encoders.frozen import probe_photo
from deepfoodie.errors import UserError
from deepfoodie.ingredients.allergens import ALLERGEN_GROUPS
from deepfoodie.serving import messages
from deepfoodie.serving.messages import validated
from deepfoodie.serving.predictor import Predictor

Fields = dict[str, Any]


class Answers:
    def __init__(self, model: Predictor) -> None:
        self.model, self.model_id, self.search = model, model.model_id, model.search

    def warm_up(self) -> None:
        """Afterwards no request waits for a compile, or reads a file that a retrain replaced."""
        for encoder in self.model.bundle.encoders.values():
            encoder.encode_one("soup" if encoder.description["kind"] == "text" else probe_photo())
        self.model.predict(Dish("", "soup", ("1 leek",), "soup"))
        self.search.searcher.wording("soup", ())

    def predict(self, fields: Fields) -> messages.Predictions:
        """Each dish's ingredients or labels, and its cluster. One dish needs no `instances`."""
        dishes, use, photos = _dishes(fields)
        predictions = self.model.predict(dishes, use, photos.__getitem__)
        if not any(prediction.used for prediction in predictions):
            raise UserError(f"There is nothing to predict from: {predictions[0].problems[0]}.")
        return messages.Predictions(model_id=self.model_id, predictions=predictions)

    def embed(self, fields: Fields) -> messages.Embedded:
        """Each dish's unit vector in the space of search. One dish needs no `instances`."""
        dishes, use, photos = _dishes(fields)
        found = self.model.embed(dishes, use, photos.__getitem__)
        if not found.ids:
            raise UserError(f"There is nothing to embed: {next(iter(found.skipped.values()))}.")
        embeddings = [
            messages.Embedding(id=name, vector=vector)
            for name, vector in zip(found.ids, found.vectors.tolist(), strict=True)
        ]
        return messages.Embedded(
            model_id=self.model_id, embeddings=embeddings, skipped=found.skipped
        )

    def similar(self, fields: Fields) -> messages.Matches:
        """The catalogue's nearest dishes to a photo, a dish's id, ingredients or a text."""
        found = self.search.find(validated(messages.Similar, fields).query())
        return messages.Matches(
            model_id=self.model_id, results=found.matches, without=found.without
        )

    def vertex(self, fields: Fields) -> messages.VertexAnswer:
        """Vertex AI passes on `predictions` alone, so each names the model."""
        if "instances" not in fields:
            fields = {"instances": [fields]}
        request = validated(messages.VertexRequest, fields)
        parameters = request.parameters or messages.VertexParameters()
        dishes = {"instances": request.instances, "use": parameters.use}
        if parameters.task == "similar":
            found = [self.similar(one).model_dump() for one in request.instances]
        elif parameters.task == "embed":
            # Answers are matched to instances by position, so none may be left out.
            if skipped := (embedded := self.embed(dishes)).skipped:
                raise UserError("Cannot embed {}: {}.".format(*next(iter(skipped.items()))))
            found = embedded.model_dump()["embeddings"]
        else:
            found = self.predict(dishes).model_dump()["predictions"]
        return messages.VertexAnswer(
            predictions=[one | {"model_id": self.model_id} for one in found]
        )

    def describe(self) -> dict[str, Any]:
        """What the model predicts and reads, and the size of its catalogue."""
        bundle, searcher = self.model.bundle, self.search.searcher
        return {
            "model_id": self.model_id,
            "target": bundle.target.name,
            "kind": bundle.target.kind,
            "labels": bundle.target.labels,
            "clusters": bundle.space.names,
            "searches_by": bundle.space.modalities,
            "dishes": len(searcher.ids),
            "understood": int(searcher.filters.understood.sum()),
            "allergen_groups": ALLERGEN_GROUPS,
        }

    def clusters(self) -> dict[str, Any]:
        """Every cluster, largest first. /similar with `cluster` lists one's dishes."""
        return {"model_id": self.model_id, "clusters": self.search.clusters()}

    def dish(self, id: str) -> dict[str, Any]:
        """One dish of the catalogue, with its ingredient lines as written."""
        searcher = self.search.searcher
        row = searcher.row(id)
        match = searcher.match(row, 1, ALLERGEN_GROUPS)
        cells = {name: value for name, value in vars(match).items() if name != "score"}
        return {"model_id": self.model_id, **cells, "lines": searcher.cell(row, "lines")}


def _dishes(fields: Fields) -> tuple[list[Dish], str | list[str] | None, dict[str, bytes]]:
    request = {name: value for name, value in fields.items() if name != "use"}
    if "instances" not in request:
        request = {"instances": [request]}
    if "use" in fields:
        request["parameters"] = {"use": fields["use"]}
    given = validated(messages.Dishes, request)
    dishes, photos = given.dishes()
    return dishes, given.parameters.use, photos
