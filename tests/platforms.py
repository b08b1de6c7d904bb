"""Pages that stand in for course platforms."""

import json

from tools.downloads import NODE_MODULES

SPLICE = """<script>
    reports = [];
    asked = [];
    answer = (fields) => asked.splice(0).forEach(([frame, message_id]) =>
        frame.postMessage({ subject: "SPLICE.getState.response", message_id, ...fields }, "*"));
    onmessage = ({ data, source }) => {
        if ("score" in data) reports.push(data);
        if (data.subject === "SPLICE.getState") asked.push([source, data.message_id]);
        if (reply) answer(reply);
    };
</script>"""
CANVAS = f"<script>reply = {{error: {{code: 'unsupported_subject'}}}}</script>{SPLICE}"


def splice_page(host, reply=None, frames=1, name="page.html"):
    """It answers with `reply` at once, or else when a test calls `answer`."""
    frame = f'<iframe src="{host.site}embed.html?exercise=two-layer" width=1000 height=900>'
    settings = f"<script>reply = {json.dumps(reply)}</script>"
    return host.page(settings + SPLICE + f"{frame}</iframe>" * frames, name)


def scorm_page(host, files, cmi, revision=1):
    """It serves the package from the path that Moodle would."""
    folder = f"pluginfile.php/25/mod_scorm/content/{revision}/"
    host.files |= {folder + path: content for path, content in files.items()}
    host.files["scorm12.js"] = (NODE_MODULES / "scorm-again" / "dist" / "scorm12.js").read_bytes()
    api = f"""<script src="scorm12.js"></script><script>
        API = new Scorm12API({{ logLevel: 5 }});
        API.loadFromJSON({json.dumps(cmi)}, "cmi");
        refused = [];
        const set = API.LMSSetValue.bind(API);
        API.LMSSetValue = (name, value) => {{
            const answer = set(name, value);
            if (answer !== "true") refused.push(name);
            return answer;
        }};
    </script>"""
    frame = f'<iframe src="/{folder}index.html" width="1200" height="800"></iframe>'
    return host.page((api if cmi else "") + frame)
