<?xml version="1.0" encoding="utf-8"?>
<!-- Triggers for the invented fight in fight.log. Two players get a bomb, and the one with the
     shorter timer must leave first; one trigger collects the timers, and another makes the call.
     The two attacks are drawn on the floor. -->
<TriggernometryExport PluginVersion="2.0.0.0">
  <ExportedFolder Name="Clock Tower" Enabled="true" Id="5f0c1a10-0000-4000-8000-000000000001"
      FFXIVZoneFilterEnabled="true" FfxivZoneFilterRegularExpression="^999$"
      RawEnvironmentVariables="// the middle of the arena&#xD;&#xA;centre = 100, 100">
    <Triggers>
      <Trigger Name="Reset" Enabled="true" Id="5f0c1a10-0000-4000-8000-000000000002"
          Source="ACT" RegularExpression="OnCombatStart">
        <Actions>
          <Action OrderNumber="1" ActionType="Variable" VariableOp="Unset" VariableName="swings" />
          <Action OrderNumber="2" ActionType="DictVariable" DictVariableOp="Unset"
              DictVariableName="bombs" />
        </Actions>
      </Trigger>
      <Trigger Name="Pendulum" Enabled="true" Id="5f0c1a10-0000-4000-8000-000000000003"
          RegularExpression="^.{15}\S+ 14:(?&lt;id&gt;4.{7}):[^:]*:9A01:">
        <Actions>
          <Action OrderNumber="1" ActionType="Variable" VariableOp="Increment"
              VariableName="swings" />
          <Action OrderNumber="2" ActionType="UseTTS"
              UseTTSTextExpression="Swing ${v:swings}, ${if: ${_entity[${id}].LocalDirTo(${_me.XY}, 4)} = 0 ? get behind : stay}" />
          <Action OrderNumber="3" ActionType="NamedCallback" NamedCallbackName="PictoACT"
              NamedCallbackParam="Omen: Fan90&#xD;&#xA;O: ${id}&#xD;&#xA;Scale: 30&#xD;&#xA;t: 4.7" />
        </Actions>
      </Trigger>
      <Trigger Name="Collect bombs" Enabled="true" Id="5f0c1a10-0000-4000-8000-000000000004"
          RegularExpression="^.{15}\S+ 1A:E01:[^:]*:(?&lt;seconds&gt;[\d.]+):[^:]*:[^:]*:(?&lt;target&gt;1.{7}):">
        <Actions>
          <Action OrderNumber="1" ActionType="DictVariable" DictVariableOp="Set"
              DictVariableName="bombs" DictVariableKey="${target}" DictVariableValue="${seconds}" />
          <Action OrderNumber="2" ActionType="LogMessage" LogProcess="true"
              LogMessageText="bombs are out" ExecutionDelayExpression="200" RefireInterrupt="true" />
        </Actions>
      </Trigger>
      <Trigger Name="Time Bomb" Enabled="true" Id="5f0c1a10-0000-4000-8000-000000000005"
          RegularExpression="^bombs are out$" Sequential="true">
        <Condition Enabled="true" Grouping="And">
          <ConditionSingle Enabled="true" ConditionType="NumericEqual"
              ExpressionTypeL="Numeric" ExpressionL="${d:bombs.ekey(${_me.ID})}"
              ExpressionTypeR="Numeric" ExpressionR="1" />
        </Condition>
        <Actions>
          <Action OrderNumber="1" ActionType="UseTTS"
              UseTTSTextExpression="${if: ${d:bombs[${_me.ID}]} = ${d:bombs.min} ? First : Second} bomb" />
          <Action OrderNumber="2" ActionType="UseTTS" UseTTSTextExpression="Move out"
              ExecutionDelayExpression="(${d:bombs[${_me.ID}]} - 4) * 1000" />
        </Actions>
      </Trigger>
      <Trigger Name="Discharge" Enabled="true" Id="5f0c1a10-0000-4000-8000-000000000006"
          RegularExpression="^.{15}\S+ 14:(?&lt;id&gt;4.{7}):[^:]*:9A02:">
        <Actions>
          <Action OrderNumber="1" ActionType="Variable" VariableOp="SetNumeric" VariableName="corner"
              VariableExpression="roundir(θ(${env:centre}, ${_entity[${id}].XY}), -4)" />
          <Action OrderNumber="2" ActionType="TextAura" TextAuraName="safe corner"
              TextAuraExpression="Spark ${f:pick(${v:corner}): NW, SW, SE, NE}, go ${f:pick(${v:corner}): SE, NE, NW, SW}"
              TextAuraTTLTickExpression="4 - ${_since}" />
          <Action OrderNumber="3" ActionType="NamedCallback" NamedCallbackName="PictoACT"
              NamedCallbackParam="Omen: Circle&#xD;&#xA;Pos: ${id}&#xD;&#xA;Scale: 16&#xD;&#xA;t: 3.7&#xD;&#xA;Color: 0.3, 0.6, 1" />
        </Actions>
      </Trigger>
    </Triggers>
  </ExportedFolder>
</TriggernometryExport>
