import { useEffect, useState } from 'react';
import type { RoutineStep } from '../../shared/routines/routines.ts';
import { api } from '../bridge.ts';
import { attempt } from '../stores/messages.ts';
import { MarkedPicture } from '../widgets/marked-picture.tsx';

interface Props {
  screen: NonNullable<RoutineStep['screen']>;
  /** The saved routine that may hold the picture. Otherwise its session does. */
  routine: string | undefined;
}

export function RecordedScreen({ screen: { picture, area }, routine }: Props) {
  const [ready, setReady] = useState(!routine);
  useEffect(() => {
    if (routine) void attempt(api.lendRoutinePicture({ id: routine, picture })).then(() => setReady(true));
  }, [routine, picture]);
  return (
    <div className="routine-screen">
      {ready && (
        <MarkedPicture
          picture={picture}
          alt="The screen before this step"
          mark={area && { type: 'area', area }}
        />
      )}
    </div>
  );
}
