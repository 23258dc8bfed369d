<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <!-- The project has no domain to reverse. -->
  <id>local.ulpscope.ulpscope</id>
  <name>ulpscope</name>
  <summary>See where a GPU and a CPU disagree about floating point</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Your GPU and your CPU give different numbers. ulpscope shows where, by how much, and whether that is allowed. It
      runs formulas on every OpenCL and CUDA device under each set of build options, and measures the error against
      exact values.
    </p>
    <ul>
      <li>Chart the error across the input range, and drill down to the bits of one input</li>
      <li>Check a driver against the accuracy limits of the OpenCL specification</li>
      <li>Find the build option that does the damage, and what to build with instead</li>
      <li>Save runs, compare them, and export charts and reports</li>
    </ul>
  </description>
  <launchable type="desktop-id">ulpscope.desktop</launchable>
  <provides>
    <binary>ulpscope</binary>
    <binary>ulpscope-cli</binary>
    <mediatype>application/x-ulpscope-run</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@PROJECT_VERSION@" date="@ULPSCOPE_RELEASE_DATE@"/>
  </releases>
</component>
