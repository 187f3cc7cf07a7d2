from pathlib import Path

import pytest

nbclient = pytest.importorskip("nbclient")
nbformat = pytest.importorskip("nbformat")

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
# This follows the cell that is tagged "parameters".
SHORTER = {"self-play": "ROUNDS, GAMES, MATCH_GAMES = 10, 128, 20"}


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebook_runs(path, tmp_path):
    pytest.importorskip("anywidget", reason="the notebooks need the notebook extra")
    pytest.importorskip("ipykernel", reason="the notebooks need Jupyter")
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "commit it without outputs"
    for cell in notebook.cells:
        if "parameters" in cell.metadata.get("tags", []):
            cell.source += f"\n{SHORTER[path.stem]}"
    client = nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}})
    client.execute()
    if path.stem in ("review", "train"):
        assert not list(tmp_path.iterdir()), "a file of the reader's could be overwritten"
    if path.stem == "train":
        # Run from top to bottom, it must not show a puzzle's answer before that has been tried.
        [study] = (cell for cell in notebook.cells if "StudyWidget(" in cell.source)
        assert [each.get("text") for each in study.outputs] == ["You have missed no puzzle yet.\n"]
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert outputs
    # A cell succeeds even if showing its value fails.
    assert not [output for output in outputs if output.output_type == "error"]
