"""Model-labelled lines, one table for each thing that a cook would expect."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepfoodie.ingredients.allergens import ALLERGEN_GROUPS
from deepfoodie.ingredients.cleaner import Cleaner, clean

CLEANER = Cleaner()

SPELLINGS = {
    "butter": ["50g SALTED BUTTER", "a knob of butter", "½ cup (1 stick) butter, softened"],
    "egg": ["3 free-range eggs", "egg x 1", "Eggs (2)", "2 eggs, whites and yolks separated"],
    "egg yolk": ["yolks of 3 eggs", "4 yolks"],
    "garlic": ["5 cloves of garlic", "1 bulb garlic, cloves peeled", "2 fat garlic cloves"],
    "clove": ["3 cloves", "pinch of ground cloves"],
    "cilantro": ["a handful of coriander", "coriander (cilantro) leaves", "2 tbsp hara dhania"],
    "coriander seed": ["1 tsp ground coriander", "2 tsp coriander seeds, chopped"],
    "zucchini": ["2 courgettes", "1 lb. zucchini, cut into coins"],
    "arugula": ["50 g wild rocket", "baby arugula"],
    "powdered sugar": ["icing (confectioner's) sugar", "2 cups confectioners’ sugar"],
    "heavy cream": ["300ml/10fl oz double cream", "1 cup heavy whipping cream"],
    "baking soda": ["½ tsp bicarbonate of soda", "1 t. baking soda"],
    "ground beef": ["500g beef mince", "1 lb lean ground beef (85/15)"],
    "bell pepper": ["1 capsicum", "2 peppers, sliced"],
    "black pepper": ["pepper, to taste", "10 whole peppercorns"],
    "chickpea flour": ["1 cup besan", "200 g chickpea (garbanzo) flour"],
    "mayonnaise": ["2 tbsp Hellmann's® mayo", "Acme brand mayonnaise", "Acme's mayonnaise"],
    "chicken broth": ["1 l chicken or vegetable stock", "4 cups low-sodium chicken broth"],
    "honey": ['<b>2</b> tbsp <a href="/h">honey</a>', "• 1&frac14; cups [honey](/honey)"],
    "creme fraiche": ["crème fraîche", "200 ml CREME FRAICHE"],
    "lemon": ["juice of 2 lemons", "1 lemon, zested and juiced", "1 tsp lemon zest"],
    "dried fig": ["6 dried figs", "1 cup dried black Mission figs"],
    "tomato": ["2 plum (Roma) tomatoes", "1 tin chopped tomatoes", "Tomatoes: 400 g"],
    "parmesan cheese": ["Parmigiano-Reggiano cheese", "grated parmesan"],
    "shrimp": ["8 shrimp skewers", "12 king prawns, shells removed"],
    "serrano chile": ["2 serranos", "1 serrano chili pepper"],
}


@pytest.mark.parametrize(
    ("food", "line"), [(food, line) for food, lines in SPELLINGS.items() for line in lines]
)
def test_spellings_fold_together(food, line):
    cleaned = CLEANER.clean_line(line)
    assert (cleaned.ingredients, cleaned.understood) == ((food,), True)


@pytest.mark.parametrize(
    "pair",
    [
        "almond butter, butter", "oat milk, milk", "walnut milk, milk", "rice flour, flour",
        "garlic powder, garlic", "tomato paste, tomato", "baking powder, baking soda",
        "cream cheese, cream", "water chestnuts, chestnuts", "oyster mushrooms, oysters",
        "plum syrup, plums", "vegan bacon, bacon", "green beans, black beans", "pineapple, apple",
        "red wine vinegar, red wine", "zorblax flour, flour", "ginger ale, ginger",
    ],
)  # fmt: skip
def test_different_foods_stay_apart(pair):
    first, second = clean(pair.split(", "))
    assert first.ingredients and second.ingredients
    assert not set(first.ingredients) & set(second.ingredients)


@pytest.mark.parametrize(
    "line",
    [
        "", "---", "For the Crust", "FOR THE CHICKEN:", "## Marinade", "**Topping**", "To serve",
        "Dry ingredients", "Chocolate ganache:", "Serves 4", "Aluminum foil", "Ice cream maker",
        "a 9-inch cake pan", "a candy or deep-fry thermometer", "24 paper cupcake liners",
        "Equipment: pie weights or dried beans", "8 wooden skewers, soaked in water",
        "a large chimney starter (if using charcoal)",
        "* Mirin is available at Asian markets", "†See page 12.", "Cook's note: keep it cold",
        "thinly sliced",
    ],
)  # fmt: skip
def test_headings_equipment_and_notes_give_nothing(line):
    cleaned = CLEANER.clean_line(line)
    assert (cleaned.ingredients, cleaned.understood) == ((), True)


@pytest.mark.parametrize(
    ("line", "foods"),
    [
        ("salt & pepper", "salt, black pepper"),
        ("1 tsp each cumin, paprika, and turmeric", "cumin, paprika, turmeric"),
        ("To serve: rice, naan and chutney", "rice, naan, chutney"),
        ("Whipped cream and berries", "whipped cream, berry"),
        ("butter and green beans", "butter, green bean"),
        ("2 eggs plus 1 yolk", "egg, egg yolk"),
        ("mint, basil or dill", "mint"),
        ("1 turkey, neck and giblets removed", "turkey"),
        ("1 can tuna in olive oil", "tuna"),
        ("honey-roasted peanuts", "peanut"),
        ("Butter to grease the pans", "butter"),
        ("2 garlic cloves grated using a microplane", "garlic"),
        ("1 chicken, eviscerated", "chicken"),
    ],
)
def test_lines_list_their_foods(line, foods):
    assert ", ".join(CLEANER.clean_line(line).ingredients) == foods


@pytest.mark.parametrize(
    ("line", "contains", "lacks"),
    [
        ("olive oil or butter", "dairy", ""),
        ("1 cup seeds (pumpkin, sesame or flax)", "sesame", ""),
        ("chicken or fish stock", "fish", ""),
        ("2 tbsp pesto", "dairy,tree nut", "gluten"),
        ("1 tbsp hoisin", "soy,gluten", ""),
        ("marzipan", "tree nut", "peanut"),
        ("1 cup mixed nuts", "tree nut,peanut", ""),
        ("walnuts", "tree nut", "peanut"),
        ("red curry paste", "crustacean,shellfish", "mollusk"),
        ("assorted shellfish", "crustacean,mollusk", "fish"),
        ("beer-battered cod", "gluten,fish", ""),
        ("2 slices buttered toast", "dairy,gluten", ""),
        ("gluten-free soy sauce", "soy", "gluten"),
        ("dairy free yogurt", "", "dairy"),
        ("lactose-free milk", "dairy", ""),
        ("vegan butter (or regular)", "dairy", ""),
        ("low-fat or soy milk", "dairy,soy", ""),
        ("2% or almond milk", "dairy,tree nut", ""),
        ("regular or light coconut milk", "", "dairy"),
        ("flour (gluten-free if needed)", "gluten", ""),
        ("almond butter (not peanut butter)", "tree nut", "peanut,dairy"),
        ("oil, if not butter", "dairy", ""),
        ("mushrooms, such as oyster or maitake", "", "shellfish"),
        ("buckwheat flour", "", "gluten"),
        ("nutmeg, butternut squash and eggplant", "", "tree nut,dairy,egg"),
        ("*You can use peanut oil.", "peanut", ""),
        ("peanut zorblax", "peanut", ""),
        ("a pastry bag", "", "gluten"),
    ],
)
def test_allergens_come_from_the_whole_line(line, contains, lacks):
    found = set(CLEANER.clean_line(line).allergens)
    assert set(filter(None, contains.split(","))) <= found
    assert not found & set(lacks.split(","))


@pytest.mark.parametrize(
    "line",
    [
        "N/A", "-", "???", "TBD", "none", "see recipe", "#NAME?", "2 cups", "various",
        "peanut zorblax", "rice (or zorblax)", "sugar, zorblax", "Zorblax mayonnaise",
        "chicken in zorblax", "2 bowls zorblax", "1 cup of your favorite sauce", "salt, etc.",
        "chicken with dressing", "Cranberry Croutons", "200 g de noisettes", "🥜",
    ],
)  # fmt: skip
def test_we_never_guess(line):
    assert not CLEANER.clean_line(line).understood


@pytest.mark.parametrize("text", ["落花生", "грецкие орехи", "मूंगफली", "ถั่วลิสง", "nueces picadas"])
def test_other_languages_are_kept_whole(text):
    cleaned = CLEANER.clean_line(f"100 g {text}")
    assert (cleaned.names, cleaned.ingredients, cleaned.understood) == ((text,), (text,), False)


def test_names_are_as_written_without_amounts():
    assert CLEANER.clean_line("2 large Garlic cloves, minced").names == ("Garlic",)
    assert CLEANER.clean_line("4 halibut fillets (or cod)").names == ("halibut fillets", "cod")


WORDS = "2 cup butter peanut or and , ; : ( ) / not vegan free - such as for the pan zorblax of oil"


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.text(max_size=40) | st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join))
def test_any_text_gives_a_sound_record(line):
    cleaned = CLEANER.clean_line(line)
    assert cleaned.line == line
    assert len(set(cleaned.ingredients)) == len(cleaned.ingredients)
    assert all(cleaned.ingredients) and set(cleaned.allergens) <= set(ALLERGEN_GROUPS)
