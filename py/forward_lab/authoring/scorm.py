"""Packs a site as SCORM 1.2, with the whole course as one activity."""

import zipfile
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from forward_lab.authoring.addresses import Files, short_hash
from forward_lab.authoring.exercise import Exercise
from forward_lab.authoring.output import OutputError
from forward_lab.authoring.publish_course import course_title
from forward_lab.authoring.site import site_files

NAMESPACES = {
    "xmlns": "http://www.imsproject.org/xsd/imscp_rootv1p1p2",
    "xmlns:adlcp": "http://www.adlnet.org/xsd/adlcp_rootv1p2",
}
SIGNATURE = b"Made by forward-lab"
MAX_TITLE = 200  # the standard's limit


def _manifest(exercises: list[Exercise], files: Files) -> bytes:
    words = " ".join(course_title(exercises).split())
    title = "".join(filter(str.isprintable, words))[:MAX_TITLE]
    name = short_hash(" ".join(each.id for each in exercises).encode())
    manifest = Element(
        "manifest", {"identifier": f"forward-lab-{name}", "version": "1", **NAMESPACES}
    )
    metadata = SubElement(manifest, "metadata")
    SubElement(metadata, "schema").text = "ADL SCORM"
    SubElement(metadata, "schemaversion").text = "1.2"
    organization = SubElement(
        SubElement(manifest, "organizations", default="course"), "organization", identifier="course"
    )
    SubElement(organization, "title").text = title
    SubElement(
        SubElement(organization, "item", identifier="item", identifierref="site"), "title"
    ).text = title
    described = {
        "identifier": "site",
        "type": "webcontent",
        "adlcp:scormtype": "sco",
        "href": "index.html",
    }
    resource = SubElement(SubElement(manifest, "resources"), "resource", described)
    for path in files:
        SubElement(resource, "file", href=quote(path))
    return ElementTree.tostring(manifest, encoding="utf-8", xml_declaration=True)


def _is_ours(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return archive.comment == SIGNATURE


def write_scorm(exercises: list[Exercise], path: Path) -> None:
    if path.exists() and not _is_ours(path):
        raise OutputError(
            f"{path} is in the way: forward-lab did not write it. Choose another name."
        )
    files = site_files(exercises, scorm=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = SIGNATURE
        for name, content in {"imsmanifest.xml": _manifest(exercises, files), **files}.items():
            archive.writestr(name, content)
