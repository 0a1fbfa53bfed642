<?xml version="1.0" encoding="utf-8"?>
<!-- The pack of frozen.trigex. -->
<TriggernometryExport>
  <ExportedFolder Name="Frozen" Enabled="true" FFXIVZoneFilterEnabled="true"
      FfxivZoneFilterRegularExpression="^999$">
    <Triggers>
      <Trigger Name="Cast" Enabled="true" RegularExpression="^.{15}\S+ 14:(?&lt;id&gt;4.{7}):[^:]*:9A02:">
        <Actions>
          <Action OrderNumber="1" ActionType="UseTTS"
              UseTTSTextExpression="${_me.Name} at ${_me.X} sees ${_entity[${id}].X} in phase ${v:phase}, ${pv:mode}" />
          <Action OrderNumber="2" ActionType="Variable" VariableOp="SetNumeric" VariableName="late"
              VariableExpression="1" ExecutionDelayExpression="1000" />
        </Actions>
      </Trigger>
      <Trigger Name="Message" Enabled="true" RegularExpression="^go (?&lt;where&gt;.+)">
        <Actions>
          <Action OrderNumber="1" ActionType="TextAura" TextAuraName="go" TextAuraExpression="${where}" />
        </Actions>
      </Trigger>
      <Trigger Name="By hand" Enabled="true">
        <Actions>
          <Action OrderNumber="1" ActionType="UseTTS" UseTTSTextExpression="fired" />
        </Actions>
      </Trigger>
    </Triggers>
  </ExportedFolder>
</TriggernometryExport>
