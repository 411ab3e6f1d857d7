<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.docsum.docsum</id>
  <name>docsum</name>
  <summary>Find the key sentences of scanned documents</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>AGPL-3.0-only</project_license>
  <description>
    <p>
      Get through a pile of scanned articles fast. The program finds the key sentences of a PDF or a scan from the page
      images alone, without character recognition, and highlights them on the pages.
    </p>
    <ul>
      <li>A summary sheet with the title, key phrases, chosen sentences and table of contents</li>
      <li>A folder view for sorting documents into keep, maybe and skip</li>
      <li>Export as PDF, as a highlighted copy, as Markdown or as CSV</li>
    </ul>
  </description>
  <launchable type="desktop-id">docsum.desktop</launchable>
  <provides>
    <binary>docsum</binary>
    <mediatype>application/pdf</mediatype>
    <mediatype>image/tiff</mediatype>
    <mediatype>image/png</mediatype>
    <mediatype>image/jpeg</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
