import io
import json
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from authored import CROSS_ENTROPY, write_exercise, write_wheel
from course import COURSE, LATE_BIAS, SOLUTION
from driver import Host, button, code_of, lab, run, set_code, until
from forward_lab.authoring.scorm import write_scorm
from forward_lab.authoring.site import site_files
from platforms import scorm_page

ELEMENT = '<forward-lab exercise="two-layer"></forward-lab>'
HOSTILE = """* { color: red !important; font: italic 40px/3 cursive !important; letter-spacing: 9px; }
button, svg, p, div:not(#column), iframe { display: none !important; } #column { width: 320px; }
forward-lab { --forward-lab-positive: rgb(1, 2, 3); }"""


@pytest.fixture
def assets(files):
    """Another origin than `host`."""
    with Host(files, cors=True) as server:
        yield server


def script(host):
    return f'<script type="module" src="{host.site}embed.js"></script>'


def policy(assets, *directives):
    return "default-src 'none'; style-src 'self'; " + "; ".join(
        f"{name}-src {assets.url}" for name in directives
    )


def test_another_origin_with_a_strict_policy_and_hostile_css(visit, host, assets):
    host.files["hostile.css"] = HOSTILE.encode()
    body = (
        f'<link rel="stylesheet" href="hostile.css">{script(assets)}<div '
        f'id="column">{ELEMENT}</div>'
    )
    watch = (
        "violations = []; addEventListener('securitypolicyviolation', (e) => "
        "violations.push(e.violatedDirective));"
    )
    page = visit(
        host.page(body, Content_Security_Policy=policy(assets, "script", "connect", "frame")), watch
    )
    page.evaluate(
        "document.addEventListener('forward-lab:result', (event) => (window.heard = event.detail))"
    )
    assert run(page, LATE_BIAS) == page.evaluate("heard")
    expect(page.locator(".first-wrong")).to_be_visible()
    expect(page.locator(".prose p").first).to_have_css("font-size", "15px")
    expect(page.locator(".prose p").first).to_have_css("letter-spacing", "normal")
    expect(page.locator(".edge.positive").first).to_have_css("color", "rgb(1, 2, 3)")
    page.locator("[part=editor]").scroll_into_view_if_needed()
    expect(page.locator("[part=editor] .cm-content")).to_be_visible()
    assert page.locator(".exercise").evaluate("box => box.scrollWidth") <= 320
    assert page.evaluate(
        "[document.styleSheets.length, document.adoptedStyleSheets.length, violations]"
    ) == [1, 0, []]


def test_elements_share_one_python_but_not_names_drafts_or_fates(visit, host):
    page = visit(host.page(f'{script(host)}<div style="height:5000px"></div>{ELEMENT * 2}'))
    set_code(page, "while True:\n  try:\n    while True: pass\n  except: pass", 0)
    set_code(page, SOLUTION, 1)
    assert not [path for path in host.requests if "runtime/" in path or "codemirror" in path]
    results = page.evaluate(
        "Promise.all([...document.querySelectorAll('forward-lab')].map((lab) => lab.run()))"
    )
    assert [result["passed"] for result in results] == [False, True]
    run(page, "mine = 1", 0)
    assert run(page, "mine", 1)["error"]["type"] == "NameError"
    assert sum("/core-" in path for path in host.requests) == 1
    page.evaluate(
        "window.gone = new WeakRef(document.querySelector('forward-lab')); gone.deref().remove()"
    )
    page.evaluate("html => document.body.insertAdjacentHTML('beforeend', html)", ELEMENT)
    assert [code_of(page, 0), run(page, SOLUTION, 1)["passed"]] == ["mine", True]
    page.reload()
    assert code_of(page, 1) == "mine"


ALIVE = "made.slice(0, -1).filter((lab) => lab.deref()).length"


def test_a_removed_element_is_collected(visit, host):
    page = visit(host.page(script(host)))
    page.evaluate(
        """async (code) => {
            await customElements.whenDefined("forward-lab");
            window.made = [];
            for (let turn = 0; turn < 4; turn++) {
                const lab = document.body.appendChild(document.createElement("forward-lab"));
                lab.setAttribute("exercise", "two-layer");
                lab.code = code;
                await lab.run();
                await lab.forward([[1, 2]]);
                made.push(new WeakRef(lab));
                lab.remove();
            }
        }""",
        SOLUTION,
    )
    # A request that is still under way holds its element, so it may take more than one turn.
    tries = (page.request_gc() or page.evaluate(ALIVE) for _ in range(200))
    assert 0 in tries


def test_a_run_resolves_when_its_element_is_removed_while_loading(visit, host):
    host.hold("exercises/")
    page = visit(host.page(script(host) + ELEMENT))
    result = lab(page).evaluate("lab => { const result = lab.run(); lab.remove(); return result; }")
    assert not result["passed"]


def test_a_platform_that_only_listens_hears_a_pass_and_nothing_less(visit, host):
    listener = "<script>scores = []; onmessage = ({ data }) => 'score' in data && scores.push(data.score)</script>"
    page = visit(
        host.page(f'{listener}<iframe src="{host.site}embed.html?exercise=two-layer"></iframe>')
    )
    for code in (LATE_BIAS, SOLUTION):
        run(page.frames[1], code)
    until(page, "() => scores.length")
    assert page.evaluate("scores") == [1]


def test_a_draft_belongs_to_the_page_but_not_to_how_it_was_reached(visit, host):
    host.hold("runtime/")
    url = host.page(script(host) + ELEMENT)
    page = visit(url + "?id=1")
    set_code(page, "page one")
    page.goto(url + "?utm_source=mail&id=1&fbclid=x#section")
    assert code_of(page) == "page one"
    page.evaluate("html => (document.body.innerHTML = html)", ELEMENT)
    assert code_of(page) == "page one"
    page.goto(url + "?id=2")
    assert code_of(page) == COURSE["two-layer"].starter


def test_attributes_choose_the_parts_and_the_theme(visit, host):
    host.hold("runtime/")
    parts = [
        ELEMENT.replace(">", f' show="{show}" theme="dark">', 1) for show in ("diagram", "editor")
    ]
    page = visit(host.page(script(host) + "".join(parts)))
    for index, counts in enumerate(([1, 0, 0], [0, 1, 0])):
        code_of(page, index)
        assert [
            lab(page, index).locator(part).count()
            for part in ("svg.network", "[part=editor]", ".prose")
        ] == counts
    expect(lab(page).locator(".lab")).to_have_css("background-color", "rgb(20, 24, 31)")


@pytest.mark.parametrize(
    ("element", "allowed", "fault", "advice"),
    [
        (
            '<forward-lab exercise="<b>"></forward-lab>',
            "connect frame",
            "",
            "no exercise “<b>” on this site. Use one of: neuron",
        ),
        (ELEMENT, "frame", "", "Add it to connect-src"),
        (ELEMENT, "connect", "", "Add it to frame-src"),
        (ELEMENT, "connect frame", "cors", "Access-Control-Allow-Origin"),
        (ELEMENT, "connect frame", "sandbox.html", "sandbox.html answered 404"),
    ],
)
def test_a_faulty_set_up_says_what_to_change(visit, host, assets, element, allowed, fault, advice):
    if fault == "cors":
        assets.page_headers = {
            path: {"Access-Control-Allow-Origin": "null"}
            for path in assets.files
            if "runtime/" in path
        }
    elif fault:
        assets.faults[fault] = "missing"
    page = visit(
        host.page(
            script(assets) + element,
            Content_Security_Policy=policy(assets, "script", *allowed.split()),
        )
    )
    expect(page.get_by_role("alert")).to_contain_text(advice)


def test_a_sandboxed_frame_speaks_splice_to_its_parent_alone(visit, host, assets):
    state = {"version": 1, "exercise": "two-layer", "code": LATE_BIAS, "savedAt": 5, "best": 0.5}
    platform = f"""<script>
        heard = [];
        addEventListener("message", ({{ data, source }}) => {{
            heard.push(data);
            if (data.subject !== "SPLICE.getState") return;
            const reply = {{ subject: "SPLICE.getState.response", message_id: data.message_id, state: {json.dumps(state)} }};
            frames[1].eval("(target, reply) => target.postMessage(reply, '*')")(source, {{ ...reply, state: {{ ...reply.state, code: "forged" }} }});
            source.postMessage(reply, "*");
        }});
    </script><iframe sandbox="allow-scripts" src="{assets.site}embed.html?exercise=two-layer" width="1000" height="900"></iframe><iframe></iframe>"""
    page = visit(host.page(platform))
    frame = page.frames[1]
    expect(frame.locator(".cm-content")).to_contain_text("np.maximum(X @ W1, 0) + b1")
    expect(frame.locator(".saved")).to_have_text("Saved to the course")
    for code, score in ((LATE_BIAS, 0.5), (SOLUTION, 1), ("worse", 1)):
        run(frame, code)
        until(
            page,
            "([code, score]) => heard.some((m) => m.state?.code === code && m.score === score && "
            "m.message_id)",
            [code, score],
        )
    assert page.evaluate("heard.findLast((m) => m.subject === 'lti.frameResize').height") > 600


def test_the_embed_buttons_snippets_work_when_pasted(visit, host, assets):
    page = visit(assets.site)
    button(page, "Embed").click()
    page.goto(
        host.page("".join(field.input_value() for field in page.locator("dialog textarea").all()))
    )
    assert run(page, SOLUTION)["passed"]
    expect(page.frame_locator("iframe[src*='embed.html']").locator("h2")).to_have_text(
        "A two-layer network"
    )


def test_a_network_file_becomes_a_figure(visit, host):
    random, file = np.random.default_rng(0), io.BytesIO()
    W1, W2, b1 = random.normal(size=(4, 2)), random.normal(size=(3, 4)), random.normal(size=4)
    np.savez(file, **{"out.weight": W2, "fc.bias": b1, "fc.weight": W1})
    host.files["model.npz"] = file.getvalue()
    elements = (
        '<forward-lab network="model.npz" activations="tanh,linear"></forward-lab><forward-lab '
        'network="model.npz"></forward-lab>'
    )
    page = visit(host.page(script(host) + elements))
    expect(lab(page).locator(".unit")).to_have_count(7)
    outputs = lab(page).evaluate("lab => lab.forward([[0.5, -1]])")
    np.testing.assert_allclose(outputs, [W2 @ np.tanh(W1 @ [0.5, -1] + b1)], rtol=1e-9)
    lab(page, 1).scroll_into_view_if_needed()
    expect(lab(page, 1).get_by_role("alert")).to_contain_text("not activations")


def test_an_authors_exercise_uses_its_package(visit, tmp_path):
    folder = tmp_path / "perte croisée"
    config = f'title = "Loss"\npackages = ["{write_wheel(folder)}"]\n'
    solution = "from halves import half\n" + CROSS_ENTROPY["solution.py"].replace(
        "return(", "return 2 * half("
    )
    exercise = write_exercise(
        folder, CROSS_ENTROPY | {"exercise.toml": config, "solution.py": solution}
    )
    with Host(site_files([exercise])) as host:
        page = visit(host.site)
        assert run(page, solution)["passed"]
        page.reload()  # now from stored files
        assert run(page, solution)["passed"]
        assert "halves" in run(page, "import torch")["diagnosis"]["message"]


def test_a_scorm_package_reports_and_resumes(visit, tmp_path):
    write_scorm([COURSE["neuron"], COURSE["two-layer"]], tmp_path / "course.zip")
    with (
        zipfile.ZipFile(tmp_path / "course.zip") as archive,
        Host({}) as host,
    ):
        files = {name: archive.read(name) for name in archive.namelist()}

        def launch(saved):
            page = visit(scorm_page(host, files, saved))
            return page, page.frames[1]

        page, frame = launch({"core": {"student_id": "one"}})
        assert run(frame, SOLUTION)["passed"]
        until(
            page,
            "() => API.cmi.core.score.raw === '50' && API.cmi.core.lesson_status === 'incomplete'",
        )
        frame.evaluate("location.hash = '#/neuron'")
        expect(frame.locator("h1")).to_have_text("One neuron")
        too_long = COURSE["neuron"].solution + f"# {np.random.default_rng(0).bytes(6000).hex()}"
        assert run(frame, too_long)["passed"]
        until(
            page,
            "() => API.cmi.core.score.raw === '100' && API.cmi.core.lesson_status === 'completed'",
        )
        run(frame, "worse")
        page.evaluate("document.querySelector('iframe').remove()")
        until(page, "() => API.isTerminated()")
        saved = page.evaluate(
            "({ suspend_data: API.cmi.suspend_data, core: { student_id: 'one', lesson_location: "
            "API.cmi.core.lesson_location } })"
        )
        assert page.evaluate("[refused, API.cmi.core.score.raw]") == [[], "100"]
        assert len(saved["suspend_data"]) <= 4096

        page, frame = launch(saved)
        expect(frame.locator("h1")).to_have_text("One neuron")
        expect(frame.locator(".pips .passed")).to_have_count(2)
        frame.evaluate("location.hash = '#/two-layer'")
        expect(frame.locator(".cm-content")).to_contain_text("return A1 @ W2 + b2")
