/** How this process, and the xdotool and scrot that it starts, reach an X display. */
export interface DisplayAddress {
  display: string;
  xauthority?: string;
}
