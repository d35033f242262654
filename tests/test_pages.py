import pytest
from streamlit.testing.v1 import AppTest

from selector import samples
from selector.paths import app_root


@pytest.fixture
def app():
    return AppTest.from_file(str(app_root() / "app.py"), default_timeout=90).run()


def upload(app, content, name="mine.csv"):
    app.file_uploader[0].set_value((name, content, "text/csv")).run()
    assert not app.exception


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def test_one_click_on_a_sample_gives_a_verdict_with_every_view(app):
    app.button(key="sample-titanic").click().run()
    assert app.subheader[0].value.startswith("Use ")
    for view in ("All algorithms", "Score and time", "Compare two", "All reasons"):
        app.session_state["detail"] = view
        assert not app.run().exception
    assert any("judge is AUC" in text.value for text in app.markdown)


def test_an_upload_gets_a_guess_a_forecast_and_on_request_a_verdict(app):
    upload(app, samples.built_in()["houses"].path.read_bytes())
    mine = app.session_state.workspace
    assert mine.options.target == "price" and mine.forecast and mine.result is None
    press(app, "Recommend")
    assert mine.result.task == "regression"
    app.selectbox(key="pick-What matters most?").set_value(1).run()
    assert mine.options.priority == "explain" and mine.result is None


def test_an_error_keeps_the_upload_and_the_settings(app):
    upload(app, b"name,size,same\n" + b"".join(b"n%d,%d.5,1\n" % (i, i) for i in range(30)))
    app.selectbox(key="pick-What do you want to predict?").set_value(3).run()
    assert "only one value" in app.error[0].value
    assert app.session_state.workspace.table().rows == 30


def test_a_file_that_is_no_table_is_named(app):
    upload(app, b"%PDF-1.7 ...")
    assert "is a PDF" in app.error[0].value


def test_one_click_brings_a_leak_back(app, sample):
    titanic = sample("titanic")
    upload(app, titanic.assign(boat=titanic.survived == "died").to_csv(index=False).encode())
    assert app.session_state.workspace.problem().set_aside == ("boat",)
    press(app, "Bring it back")
    assert app.session_state.workspace.problem().set_aside == ()


def test_the_data_page_shows_the_file_and_takes_corrections(app):
    days = b"".join(
        b"0%d/04/2021;%d,5;%s\n" % (i % 9 + 1, i, b"ab"[i % 2 :][:1]) for i in range(30)
    )
    upload(app, b"day;rent;kind\n" + days)
    app.switch_page("pages/data.py")
    for view in ("Columns", "Rows", "What is missing", "How it was read"):
        app.session_state["data-tab"] = view
        assert not app.run().exception
    app.session_state["data-tab"] = "How it was read"
    app.selectbox(key="pick-03/04/2021 is").set_value(2).run()
    assert str(app.session_state.workspace.table().values["day"][0]).startswith("2021-01-04")


def test_the_data_page_without_data_points_the_way(app):
    app.switch_page("pages/data.py").run()
    assert "no data yet" in app.info[0].value


def test_with_no_target_the_page_asks_what_to_find_and_suggests(app):
    upload(app, samples.built_in()["countries"].path.read_bytes())
    mine = app.session_state.workspace
    app.selectbox(key="pick-What do you want to predict?").set_value(0).run()
    assert mine.options.target is None and mine.aim() == "reduction"
    press(app, "Recommend")
    for view in ("In 3-D", "Loadings", "Compare methods", "All algorithms"):
        app.session_state["reduction-detail"] = view
        assert not app.run().exception
    next(box for box in app.selectbox if box.label == "Components to keep").set_value("4").run()
    assert mine.result.components == 4
    app.selectbox(key="pick-What do you want to find?").set_value(2).run()
    assert mine.aim() == "anomalies" and mine.result is mine.options.components is None


def test_a_basket_on_each_line_needs_no_target_and_no_correction(app):
    upload(app, b"tea\n" + b"bread,butter\ntea,jam,milk\nbutter,jam,bread\nmilk,tea\n" * 10)
    mine = app.session_state.workspace
    assert not app.error and mine.options.target is None
    press(app, "Recommend")
    assert mine.result.baskets == 41
    for view in ("Scatter plot", "Network"):
        assert not app.segmented_control[0].set_value(view).run().exception
    app.session_state["baskets-detail"] = "What next?"
    assert "**butter**" in [text.value for text in app.run().markdown]
    app.number_input(key="least-min_support").set_value(90.0).run()
    press(app, "Recommend")
    assert mine.result.min_support == 0.9 and app.subheader[0].value.startswith("No rule")
    app.switch_page("pages/data.py")
    for view in ("Columns", "Rows", "How it was read"):
        app.session_state["data-tab"] = view
        assert not app.run().exception


def test_a_doubtful_ragged_file_is_offered_as_baskets(app):
    upload(app, b"a,b\nc,d\ne,f,g\nh,i\nj,k,l,e\nm\nn,o\np,q,r\n")
    assert "Line 3" in app.error[0].value
    press(app, "Read each line as a basket of items")
    assert not app.error and app.session_state.workspace.table().rows == 8


def test_a_long_basket_file_gets_no_target(app):
    upload(app, samples.built_in()["gifts"].path.read_bytes())
    mine = app.session_state.workspace
    assert mine.options.target is None and mine.aim() == "baskets"
