<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-ulpscope-run">
    <comment>ulpscope run</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="ulpscope"/>
    <glob pattern="*.ulprun"/>
    <!-- SQLite keeps the application id at offset 68. The priority beats that of SQLite's own magic. -->
    <magic priority="60">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="big32" offset="68" value="0x554c5053"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
